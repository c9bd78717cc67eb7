import type { Comment } from "./comment.js";

/**
 * A copy whose fields have the types that they should. Comments often come straight from a server's JSON, with numbers
 * for texts, texts for numbers, and null for what is missing.
 */
export function tidy(comment: Comment): Comment {
  const given = comment as Record<string, unknown>;
  const text = (key: string) => (["string", "number"].includes(typeof given[key]) ? String(given[key]) : undefined);
  const number = (key: string) => [parseFloat(text(key) ?? "")].find(Number.isFinite);
  return {
    text: text("text"),
    mode: text("mode")?.toLowerCase() as Comment["mode"],
    time: number("time"),
    style: given.style ? Object.assign({}, comment.style) : undefined,
    render: typeof given.render === "function" ? comment.render?.bind(comment) : undefined,
    duration: number("duration"),
    own: Boolean(given.own),
    name: text("name"),
    nameColor: text("nameColor"),
    paid: text("paid"),
    gift: number("gift"),
    positioning: Array.isArray(comment.positioning?.keyframes) ? comment.positioning : undefined,
  };
}
