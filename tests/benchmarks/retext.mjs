// Times retext-intensify on one text and lists its spans in others. Parsing is timed, and writing out is not.
import { json } from "node:stream/consumers";
import { retext } from "retext";
import intensify from "retext-intensify";
import { VFile } from "vfile";

const { timed, runs, texts } = await json(process.stdin);
const processor = retext().use(intensify);

function check(text) {
  const file = new VFile(text);
  processor.runSync(processor.parse(file), file);
  return file.messages;
}

const times = Array.from({ length: runs }, () => {
  const started = performance.now();
  check(timed);
  return performance.now() - started;
});
const codePoints = (text, point) => [...text.slice(0, point.offset)].length;
const spans = texts.map((text) => check(text).map(({ place }) => [place.start, place.end].map((p) => codePoints(text, p))));
console.log(JSON.stringify({ times, spans }));
