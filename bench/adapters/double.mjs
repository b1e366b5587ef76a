export const metadata = { implementation: "double", version: "1" };

export const execute = (_operation, { n }) => ({ ok: true, result: { n: 2 * n } });
