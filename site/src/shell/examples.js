/** Texts to try, all model-written. */

export const EXAMPLES = {
  Prose:
    "The lighthouse keeper's granddaughter, an unapologetically old-fashioned cartographer, " +
    "redrew the archipelago every spring. “Coastlines don't sit still,” she'd say, " +
    "“so why should maps?”",
  Code: [
    "def top_words(path: str, n: int = 10) -> list[tuple[str, int]]:",
    '    with open(path, encoding="utf-8") as lines:',
    "        counts = Counter(w.lower() for line in lines for w in line.split())",
    "    return counts.most_common(n)  # most frequent first",
  ].join("\n"),
  Numbers: [
    "127 + 677 = 804 and 1275 + 6773 = 8048",
    "π ≈ 3.14159265358979, 6.022e23, 0xDEADBEEF",
    "$1,234,567.89 due 2031-04-17 at 09:45:30",
  ].join("\n"),
  Emoji: "Ship it 🚀 Thanks 👍🏽 Family 👨‍👩‍👧‍👦 Flags 🇯🇵 🇧🇷 🏳️‍🌈 Love ❤️ Shrug ¯\\_(ツ)_/¯",
  "Many languages": [
    "The library opens at nine in the morning.",
    "Die Bibliothek öffnet um neun Uhr morgens.",
    "Библиотека открывается в девять утра.",
    "تفتح المكتبة في الساعة التاسعة صباحًا.",
    "पुस्तकालय सुबह नौ बजे खुलता है।",
    "ห้องสมุดเปิดเวลาเก้าโมงเช้า",
    "図書館は朝九時に開きます。",
  ].join("\n"),
};
