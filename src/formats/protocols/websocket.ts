import { toFrame, toUpgrade } from "../../adapters/transports/peer/outgoing.ts";
import { OPEN_OPERATION } from "../../adapters/transports/peer/peer-call.ts";
import { ANY_SITE } from "../../adapters/transports/server/request.ts";
import { isRecord } from "../../base/json.ts";
import { anyOfType, conversing, numberPattern, PEER_FIELDS } from "./messages.ts";
import { checkWritable, comparedMessage, messagePattern } from "./parts.ts";
import type { Protocol } from "./protocol.ts";

const FORMS = ["json", "text", "base64"];
const SWITCHED = { status: 101 };

const websocket: Protocol = {
  fields: {
    ...PEER_FIELDS,
    closed: numberPattern("a close code, such as 1000").describe("A pattern for the close code"),
  },
  ...conversing({
    checkSend: (message, flag) => checkWritable(toFrame, message, flag),
    toPattern: (written, key, flag) =>
      anyOfType("object", written) ?? messagePattern(written, { key, fields: FORMS, example: "{text: hello}" }, flag),
  }),
  opening: {
    fields: {
      request: "The path, query and headers that open the WebSocket",
      response: "A pattern for the status and headers of the answer to the upgrade",
    },
    expectKey: "response",
    toCall({ request = {}, response = {} }, flag) {
      checkWritable((written) => toUpgrade(written, ANY_SITE), request, flag);
      const shape = { key: "response", fields: ["status", "headers"], example: "{status: 403}" };
      const pattern = messagePattern(response, shape, flag);
      const isPlain = isRecord(pattern) && !Object.keys(pattern).some((key) => key[0] === "$");
      const result = isPlain ? { ...SWITCHED, ...pattern } : pattern;
      return { operation: OPEN_OPERATION, input: request, expect: { ok: true, result } };
    },
  },
  comparedPart: comparedMessage,
};

export default websocket;
