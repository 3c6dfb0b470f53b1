// The Web Worker: downloads Pyodide and the wheels from this site, then answers python.js.

const RUNTIME = new URL("../../runtime/", import.meta.url);
const ANSWER = `
import json, pkgutil
from mlnotes._language import speaking

def answer(name, arguments, language):
    with speaking(language):
        return reply(name, arguments)

def reply(name, arguments):
    try:
        result = pkgutil.resolve_name(name)(**json.loads(arguments))
        return json.dumps({"result": result}, allow_nan=False)
    except Exception as error:
        kind = "ValueError" if isinstance(error, ValueError) else type(error).__name__
        subject = getattr(error, "subject", "")
        return json.dumps({"error": {"kind": kind, "message": str(error), "subject": subject}})

answer
`;

// A worker has no translations. It marks its messages, and python.js gives them to `say`.
const later = (message) => message;
const report = (words, share) => postMessage({ progress: { words, share } });
const ready = start();
ready.catch((error) => postMessage({ failure: error.message, values: error.values }));

onmessage = async ({ data: { id, name, args, language } }) => {
  const answer = await ready.catch(() => null);
  if (!answer) return;
  report(later("Running…"));
  try {
    postMessage({ id, reply: answer(name, args, language) });
  } catch {
    postMessage({ failure: later("Python crashed, perhaps because it ran out of memory.") });
  }
};

async function start() {
  report(later("Downloading Python…"), 0);
  const manifest = await get("manifest.json", { cache: "no-cache" })
    .then((response) => response.json())
    .catch(downloadFailed);
  if (manifest.off) {
    const error = new Error(later("This copy of the site was built without Python: {reason}"));
    throw Object.assign(error, { values: { reason: manifest.off } });
  }
  const home = new URL(manifest.pyodide, RUNTIME);
  const [files, { loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    download(Object.entries(manifest.sizes).filter(([path]) => !path.endsWith(".js"))),
    import(new URL("pyodide.js", home)),
    import(new URL("pyodide.asm.js", home)),
  ]).catch(downloadFailed);

  report(later("Starting Python…"));
  // Pyodide shows no progress and hangs if a download fails, so it is fed from memory.
  self.fetch = async (address) => new Response(files.get(String(address)));
  const pyodide = await loadPyodide({ indexURL: home.href, createPyodideModule });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const [address, file] of files) {
    if (address.endsWith(".whl")) {
      pyodide.unpackArchive(await file.arrayBuffer(), "zip", { extractDir });
    }
  }
  files.clear();
  pyodide.runPython("import mlnotes");
  return pyodide.runPython(ANSWER);
}

/** A map from each file's address to its contents, with progress reported on the way. */
async function download(sizes) {
  const total = sizes.reduce((sum, [, size]) => sum + size, 0);
  let received = 0;
  const one = async ([path, size]) => {
    const reader = (await get(path)).body.getReader();
    const chunks = [];
    for (let chunk; (chunk = (await reader.read()).value); chunks.push(chunk)) {
      received += chunk.length;
      report(later("Downloading Python…"), received / total);
    }
    const file = new Blob(chunks, { type: path.endsWith(".wasm") ? "application/wasm" : "" });
    if (file.size !== size) throw new Error(`${path} is incomplete`);
    return [new URL(path, RUNTIME).href, file];
  };
  return new Map(await Promise.all(sizes.map(one)));
}

async function get(path, options) {
  const response = await fetch(new URL(path, RUNTIME), options);
  if (!response.ok) throw new Error(`${path}: ${response.status}`);
  return response;
}

function downloadFailed(cause) {
  throw new Error(later("Python could not be downloaded. Check your connection."), { cause });
}
