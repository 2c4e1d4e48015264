// The address holds all that a reader chose, so that it can be shared and reloaded: #3?source=tool_result:Read&row=12.1

const address = {
  page: () => location.hash.slice(1).split("?")[0],
  choices: () => new URLSearchParams(location.hash.split("?").slice(1).join("?")),
  get: (name) => address.choices().get(name) ?? "",

  // set changes some choices, and drops those given as empty. It adds no entry to the browser's history.
  set(changes) {
    const choices = address.choices();
    for (const [name, value] of Object.entries(changes)) {
      if (value) choices.set(name, value);
      else choices.delete(name);
    }
    const query = choices.toString().replaceAll("%3A", ":");
    history.replaceState(null, "", `#${address.page()}${query && "?"}${query}`);
  },
};
