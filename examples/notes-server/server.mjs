// A server that keeps notes in memory, and logs each request. Usage: node server.mjs PORT
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const LONGEST_NOTE = 280;

/** @type {Map<string, string>} */
const notes = new Map();

/**
 * @param {string | undefined} method
 * @param {string} name
 * @param {string} body
 * @returns {[status: number, body?: string]}
 */
function answer(method, name, body) {
  if (method === "PUT") {
    if (body.length > LONGEST_NOTE) return [413];
    const isNew = !notes.has(name);
    notes.set(name, body);
    return [isNew ? 201 : 204];
  }
  if (method === "DELETE") return [notes.delete(name) ? 204 : 404];
  if (method !== "GET") return [405];
  return notes.has(name) ? [200, notes.get(name)] : [404];
}

createServer(async (request, response) => {
  const { method, url = "/" } = request;
  const [status, body] = answer(method, url.slice(1), await text(request));
  console.log(`${method} ${url} ${status}`);
  response.writeHead(status).end(body);
}).listen(Number(process.argv[2]), "127.0.0.1");
