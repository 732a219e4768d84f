// Counting reads every hit, so the chart arrives after the concordance.

if (byId("counts")) {
  const response = await fetch(`counts${location.search}`);
  byId("counts").innerHTML = await response.text(); // the server's own template, already escaped
}
