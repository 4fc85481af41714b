// A contest's public page: finds players by name, and reloads the page while the contest is watched.
(() => {
  /**
   * A label has plain letters alone, so "José García" must find jose-garcia.
   * @param {string} text
   */
  function words(text) {
    const plain = text.normalize("NFD").replace(/\p{M}/gu, "");
    return plain.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
  }

  /**
   * Shows the rows and lines of the players that match, and returns whether there are any.
   * @param {string} query
   */
  function showMatches(query) {
    const wanted = words(query);
    let isFound = false;
    for (const row of document.querySelectorAll("#standings tbody tr, #forfeits li, #absent li")) {
      const label = row.querySelector(".label")?.textContent ?? row.textContent?.split(" ")[0] ?? "";
      const name = words(label).join("");
      const matches = wanted.every((word) => name.includes(word));
      row.toggleAttribute("hidden", !matches);
      isFound ||= matches;
    }
    return isFound;
  }

  const search = document.querySelector("#search");
  const input = search?.querySelector("input");
  const output = search?.querySelector("output");
  let lastTyped = 0;
  if (search && input && output) {
    const update = () => {
      output.textContent = showMatches(input.value) ? "" : "No player has that name.";
    };
    search.removeAttribute("hidden");
    // The address keeps the search, so that it outlasts a reload and can be shared.
    input.value = new URLSearchParams(location.hash.slice(1)).get("find") ?? "";
    update();
    input.addEventListener("input", () => {
      lastTyped = Date.now();
      update();
      history.replaceState(null, "", `#${new URLSearchParams({ find: input.value })}`);
    });
  }

  const interval = 1000 * Number(document.querySelector(".leaderboard")?.getAttribute("data-refresh"));
  if (interval > 0) {
    setInterval(() => {
      if (Date.now() - lastTyped >= interval) location.reload();
    }, interval);
  }
})();
