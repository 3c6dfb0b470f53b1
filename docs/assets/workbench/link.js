// The reader's work as the end of an address, in the format that link.py describes.

const VERSION = "1";
const LONGEST = 60_000; // characters; longer addresses do not survive every browser
const LARGEST_WORK = 25e6; // bytes, so that a short link cannot unpack to fill the memory
const DAMAGED = say("This link is damaged, or was cut short. Ask for it again, and copy all of it.");

/** A link that cannot be used. Its message is for the reader. */
export class BadLink extends Error {}

export const isLink = (hash) => /^#v=|[#&]work=/.test(hash);

/** "#v=1&work=…", or "" if the work is too large for a link. */
export async function pack(work) {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  if ((bytes.length * 4) / 3 > LONGEST) return "";
  const letters = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v=${VERSION}&work=${letters.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

export async function unpack(hash) {
  const parts = new URLSearchParams(hash.slice(1));
  const version = parts.get("v") ?? "";
  if (!/^\d{1,4}$/.test(version)) throw new BadLink(DAMAGED);
  if (version !== VERSION) {
    throw new BadLink(
      say(
        "This link is in format {version}, but this copy of the workbench reads only format " +
          "{known}. Open it on the site where it was made.",
        { version, known: VERSION },
      ),
    );
  }
  try {
    const letters = atob(parts.get("work").replaceAll("-", "+").replaceAll("_", "/"));
    return checked(JSON.parse(await inflated(Uint8Array.from(letters, (c) => c.charCodeAt(0)))));
  } catch (cause) {
    throw new BadLink(DAMAGED, { cause });
  }
}

async function inflated(bytes) {
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let chunk, size = 0; (chunk = (await reader.read()).value); chunks.push(chunk)) {
    if ((size += chunk.length) > LARGEST_WORK) throw new RangeError("too large");
  }
  return new Blob(chunks).text();
}

/** The work with every key of format 1, each of the right type. Only two have no default. */
function checked({ source, method, target = "", options = {}, validation = "" }) {
  const { text, reading = {}, bundled = "" } = source;
  const { categorical = [], left_out = [], counts = [], as_found = [] } = source;
  const marks = { categorical, left_out, counts, as_found };
  const words = [text, bundled, method, target, validation, ...Object.values(reading)];
  words.push(...Object.values(marks).flatMap((names) => names.map((name) => name)));
  words.push(...Object.values(options).filter((value) => typeof value !== "boolean"));
  if (words.some((word) => typeof word !== "string")) throw new TypeError("not text");
  return { source: { text, reading, bundled, ...marks }, method, target, options, validation };
}
