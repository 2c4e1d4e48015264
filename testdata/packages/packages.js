// Each of these modules has `make`, which returns files by name, and `loaders`, which load such a file and return what a model is sent.
const all = ["vercel", "langchain", "agents", "mastra", "adk", "pi", "opencode"];

// chosen yields the named modules, or all of them for no names.
export async function* chosen(names) {
  for (const name of names.length ? names : all) {
    yield await import(`./${name}.js`);
  }
}
