/** A small data set to try Count on. */

export const ABOUT_EXAMPLE =
  "The model-written help pages of a made-up ferry line, for a search model that reads little at a time.";
/** Some of the articles are over this length with any tokenizer, and some fit. */
export const EXAMPLE_LENGTH = "128";

const ARTICLES = {
  "Opening hours": "The ticket office opens at six and closes after the last sailing.",
  "Taking a bicycle": `# Taking a bicycle

Bicycles travel free on every crossing, but there is room for only twenty. Book a place with your ticket, and be at the ramp ten minutes before we sail.

## On board

Wheel your bicycle to the racks on the car deck and strap it in. Take your bags upstairs, because the deck is locked while we are at sea. Salt spray reaches the racks in a west wind, so bring a cover for the saddle.

## Electric bicycles

Leave the battery on the frame, switched off. You may not charge it on board. A battery that is cracked, swollen or has been under water can't travel at all.

## Trailers and tandems

These take two places. Tell us when you book, and the crew will keep the end of the rack free for you.`,
  Dogs: "Dogs are welcome on the open deck and in the aft lounge. Please keep them on a lead.",
  "When a sailing is cancelled": `# When a sailing is cancelled

The captain decides whether to sail, usually two hours ahead. Fog rarely stops us. A strong wind against the tide often does, since the ramp at the island can't be lowered in a swell.

## How you will hear

We send a message to the number on your booking and change the board at both harbours. If you booked for a group, please pass the news on.

## Your choices

You can take the next sailing that has room, move your ticket to any day within a year, or have your money back. You need not decide at once. A refund goes to the card that you paid with, and takes up to five working days.

## If you are left on the island

When the last boat of the day is cancelled, go to the harbour office before seven. We will find you a bed and pay for supper and breakfast. Keep your receipts. Islanders with a hospital appointment come first on the morning boat, then school children, then everyone else in the order of booking.`,
  "Lost property": "We keep what we find for a month. Ask at the harbour office.",
  "Fahrplan im Winter": `# Fahrplan im Winter

Von November bis März fährt die Fähre nur dreimal am Tag: um sieben Uhr, zur Mittagszeit und kurz vor Einbruch der Dunkelheit. Bei Niedrigwasser kann sich die Abfahrt um eine halbe Stunde verschieben.

An den Feiertagen entfällt die erste Überfahrt. Das Café an Bord bleibt geschlossen, heißen Tee gibt es aber kostenlos beim Steuermann. Wer mit dem Auto reist, sollte spätestens am Vortag reservieren, weil im Winter das kleinere Schiff fährt.`,
  Children: "Children under five travel free. Those under twelve must be with an adult.",
  車いすでのご乗船: `# 車いすでのご乗船

どちらの港にも段差のない通路があります。潮が低い時間はスロープが急になりますので、係員がお手伝いします。出航の二十分前までに窓口へお越しください。

船内にはエレベーターと広いお手洗いがあります。付き添いの方一名の運賃は無料です。波の高い日は、揺れの少ない中央の席へご案内します。電動車いすの充電をご希望の場合は、ご予約の際にお知らせください。`,
};

export function exampleFile() {
  const rows = Object.entries(ARTICLES).map(([title, text]) => JSON.stringify({ title, text }));
  return new File([`${rows.join("\n")}\n`], "example.jsonl");
}
