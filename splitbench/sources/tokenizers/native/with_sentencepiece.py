"""`sentencepiece`, for a tokenizer that was read from its .model file."""

from splitbench.engine.pipeline import Pipeline
from splitbench.engine.sentencepiece.model import SentencePieceModel
from splitbench.sources.tokenizers.native.library import Library, Opened, Plan, UnfitError


class SentencePiece(Library):
    name = "sentencepiece"
    worth_loading = 3
    worth_a_trial_bytes = 2_000_000

    def plan(self, pipeline: Pipeline) -> Plan:
        if self.version != "0.2.3":
            raise UnfitError("only its release 0.2.3 has been compared")
        return Plan(0, None)

    def open(self, pipeline: Pipeline, plan: Plan) -> Opened:
        processor = self.module.SentencePieceProcessor(model_proto=model_file(pipeline))
        return Opened.of(processor.encode)


def model_file(pipeline: Pipeline) -> bytes:
    """Empty for any other tokenizer."""
    return pipeline.model.file if isinstance(pipeline.model, SentencePieceModel) else b""
