export const inputs = { text: { type: "string" } };

export default function shout({ text }) {
  return `${text.toUpperCase()}!`;
}
