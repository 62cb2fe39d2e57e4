// Asking the server.

/** A route belongs to this page, unless it begins with a slash. With a body, it is posted. */
async function ask(route, body) {
  const post = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(route.startsWith("/") ? `/api${route}` : `api/${route}`, post).catch(() => {
    throw new Error("The server has stopped. Run the same command again, and the game will go on from here.");
  });
  const answer = await response.json().catch(() => ({ error: "The server met a fault; its terminal tells more." }));
  if (!response.ok) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}
