// Where the page is, kept in the URL's fragment: #/browse?ref=global/tone.md&project=ID

export function currentRoute() {
  const [, view = "", query] = /^#\/(\w*)\??(.*)/.exec(location.hash) ?? [];
  return { view, params: Object.fromEntries(new URLSearchParams(query)) };
}

/** A link stays in the current project, unless it names another. */
export function href(view, params = {}) {
  const given = Object.entries({ project: currentRoute().params.project, ...params });
  const query = new URLSearchParams(given.filter(([, value]) => value)).toString();
  return `#/${view}${query && "?"}${query.replaceAll("%2F", "/")}`;
}

export function go(view, params) {
  location.hash = href(view, params);
}
