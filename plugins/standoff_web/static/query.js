// Counting reads every hit, so the chart arrives after the concordance.

async function showCounts(box) {
  const fail = (cause) => box.replaceChildren(element("p", { className: "problem", role: "alert" }, cause));
  try {
    const response = await fetch(`counts${location.search}`);
    const answer = await response.text();
    if (response.headers.get("content-type")?.startsWith("text/html")) box.innerHTML = answer; // escaped by the server
    else fail(`The hits could not be counted. ${answer}`);
  } catch {
    fail("The hits could not be counted: the server does not answer.");
  }
}

if (byId("counts")) showCounts(byId("counts"));
