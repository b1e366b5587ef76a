import { brotliCompressSync, deflateSync, gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { Secrets } from "../../src/adapters/secrets/secrets.ts";
import { parseImplementations } from "../../src/adapters/target.ts";
import { folder } from "../support/cli.ts";

const parse = (text: string) => parseImplementations([text], undefined)[0];
const base64 = (text: string) => Buffer.from(text).toString("base64");
const RANDOM = "HUSH4f9a1c77d0e2b8a65";

function secretsOf({ command = ["x"], env = {}, headers = {}, ...options }) {
  const secrets = new Secrets({ inherited: {}, ...options });
  secrets.addImplementation({ target: { kind: "command", command }, env });
  secrets.addHeaders(headers);
  return secrets;
}
const bearing = (token: string, more = {}) => secretsOf({ headers: { authorization: `Bearer ${token}` }, ...more });

describe("a target", () => {
  test.each([
    "http://me:HUSH@localhost/",
    "http://me:HUSH/xHUSH@localhost/",
    "http://localhost/?token=HUSH&mode=strict",
    "http://localhost/?t=xxHUSHxx#access_token=HUSH",
    "http://localhost/hooks/a1b2c3d4e5f6HUSHa1b2c3d4",
    "exec:env API_TOKEN=HUSH.x sh a.sh",
    "run --password HUSH",
    "run --key xHUSH-1234",
    String.raw`run --db-password=it\'s\ HUSH`,
    "run --apiKey=HUSH postgres://u:xHUSH@db.invalid",
    "curl -u me:HUSH -H 'Authorization: Bearer xxHUSHxx'",
    `sh -c 'SECRET="two HUSH" run --token HUSH2; other'`,
    "run 'Server=a;Password=HUSH;Port=1'",
    `run '{"password": "HUSH"}'`,
    "run ghp_HUSH0123456789abcdefgh",
  ])("%s shows its secret in neither its name nor its text", (text) => {
    const { name, text: shown } = parse(text);
    expect(name + shown).not.toContain("HUSH");
  });

  test.each([
    "python3  'my adapter.py' --dialect=draft202012 --max-tokens 100000 --tokenizer=simple",
    "run --key=name --pass 2 --token-file secrets/token.txt --no-password a.py --auth=none --auth basic",
    "http://localhost:8080/api/v1?mode=strict&version=1.10&dialect=draft7",
    "docker run -i image@sha256:0a1b2c3d4e5f60718293a4b5c6d7e8f9",
  ])("%s stays as it was typed", (text) => {
    expect(parse(text).text).toBe(text);
  });

  test("that only looks secret changes no answer", () => {
    const parts = ["ghp_0123456789abcdefghij", "0a1b2c3d4e5f60718293a4b5"];
    const { hide, hideInLog } = secretsOf({ command: ["run", parts[0], `https://example.com/c/${parts[1]}`] });
    expect([hide(parts), hideInLog(parts)]).toEqual([parts, ["[redacted]", "[redacted]"]]);
  });
});

describe("a variable", () => {
  test.each([
    ["API_TOKEN_PROD", "HUSHes"],
    ["PGPASSWORD", "HUSH hush"],
    ["DB_PASS", "HUSHhush"],
    ["DB_PASS2", "HUSHhush"],
    ["API_TOKEN2", "HUSHhush"],
    ["API_KEYS", "HUSH,hush"],
    ["API_TOKENS", "HUSH,hush"],
    ["npm_config__auth", "HUSHhush=="],
    ["ANYTHING", `npm_${"HUSH1".repeat(7)}`],
    ["STRIPE_KEY", RANDOM],
    ["TENANT", "HUSH-declared"],
    ["SEED_FILE", "HUSH-declared"],
    ["SLACK_WEBHOOK_URL", "https://example.com/HUSH"],
  ])("%s is secret", (name, value) => {
    const { hide } = secretsOf({ inherited: { [name]: value }, declared: ["TENANT", "SEED_FILE"] });
    expect(hide(`a ${value}.`)).toBe("a [redacted].");
  });

  test("of no telling name is secret by a long random run only in the config", () => {
    expect(secretsOf({ env: { OTHER: RANDOM } }).hide(RANDOM)).toBe("[redacted]");
    expect(secretsOf({ inherited: { OTHER: RANDOM } }).hide(RANDOM)).toBe(RANDOM);
  });

  test("gives away no login, setting or token that is a part of it", () => {
    const inherited = {
      DATABASE_URL: "redis://:HUSH%21x@cache.invalid",
      DSN: "Server=a;Password=HUSH-two",
      AUTHORIZATION: "Bearer HUSH-three",
    };
    expect(secretsOf({ inherited }).hide("HUSH!x HUSH-two HUSH-three")).not.toContain("HUSH");
  });

  test.each([
    ["Authorization=Bearer HUSH-one", "Authorization=Bearer [redacted]"],
    ["Authorization=Basic%20HUSH-one", "Authorization=Basic%20[redacted]"],
    ["Authorization: Bearer HUSH-one", "Authorization: Bearer [redacted]"],
    ["Server=a;Password=two HUSH words;User Id=b", "Server=a;Password=[redacted];User Id=b"],
    ["Server=a;Pwd={HUSH;HUSH};", "Server=a;Pwd={[redacted]};"],
    [`AccountName=a;AccountKey=${RANDOM}==`, "AccountName=a;AccountKey=[redacted]"],
  ])("gives away no part of the setting in %s", (value, shown) => {
    expect(secretsOf({ inherited: { SETTINGS: value } }).hide(value)).toBe(shown);
  });

  test("or a parameter covers all that it holds", () => {
    const secrets = secretsOf({});
    secrets.addNamed({ credentials: { keys: ["HUSH-one"] }, shape: { token: "comma-sign" } });
    expect(secrets.hide("HUSH-one comma-sign")).toBe("[redacted] comma-sign");
  });

  test("that is an ordinary setting changes nothing", () => {
    const env = {
      TZ_CODE: "America/Los_Angeles",
      PWD: "/home/me/project",
      DESKTOP_SESSION: "ubuntu",
      COOKIE_DOMAIN: "example.com",
      TOKEN_FILE: "token.txt",
      GIT_COMMIT: "0a1b2c3d4e5f60718293a4b5c6d7e8f9",
      SORT_KEY: "created_at2",
      MAX_TOKENS: "100000",
      TOKENIZERS_PARALLELISM: "disabled",
      npm_config_npm_version: "npm_config_npm_version",
      DB_PASSWORD: "test",
    };
    const answer = { values: [...Object.values(env), "application/json"], n: 1 };
    expect(secretsOf({ env, headers: { accept: "application/json" } }).hide(answer)).toBe(answer);
  });

  test("of under six characters is hidden only beside its name", () => {
    expect(secretsOf({ env: { PGPASSWORD: "abc" } }).hide("abc PGPASSWORD=abc")).toBe("abc PGPASSWORD=[redacted]");
    const { hide } = secretsOf({ env: { AUTHORIZATION: "Bearer abc" }, headers: { cookie: "a=1" } });
    expect(hide("abc data=1 Bearer abc a=1")).toBe("abc data=1 [redacted] a=[redacted]");
  });
});

describe("an echo", () => {
  test("is hidden however it is spelled or cut, in keys too", () => {
    const secret = 'a/b "HUSH" +HUSH-HUSH';
    const { hide } = secretsOf({
      env: { DB_PASSWORD: secret },
      headers: { authorization: `Basic ${base64("me:loginHUSH")}`, cookie: "a=1; sid=cookieHUSH", "x-own": "ownHUSH" },
    });
    const spellings = [secret, encodeURIComponent(secret), JSON.stringify(secret), base64(secret)];
    const cut = [`${secret.slice(0, 12)}…`, `${secret.slice(3)} and the rest of a log`, `…${secret.slice(3)}`];
    for (const text of [...spellings, ...cut, base64("me:loginHUSH"), "loginHUSH", "cookieHUSH", "ownHUSH"]) {
      expect(hide(text), text).toContain("[redacted]");
      expect(JSON.stringify(hide({ [text]: [text] }))).not.toContain("HUSH");
    }
  });

  test("of digits is hidden where it comes back as a number", () => {
    const { hide } = secretsOf({ env: { DB_PASSWORD: "77665544" } });
    expect(hide([77665544, 776655441, 7])).toEqual(["[redacted]", 776655441, 7]);
  });

  test("is not an ordinary word that ends a secret", () => {
    const { hide } = bearing("4f9a7c21-build-version");
    expect(hide({ version: "c21-build-version was sent" })).toEqual({ version: "[redacted] was sent" });
  });

  test.each(["", "a", "ab"])("is hidden within the base64 of a longer body, after %j", (before) => {
    const { hide } = bearing("HUSH-4f9a1c");
    const body = base64(`${before}{"seen":"HUSH-4f9a1c"}`);
    const pieces = hide(body).split("[redacted]");
    expect(pieces).toHaveLength(2);
    expect(Buffer.from(pieces[0], "base64").toString()).toBe(`${before}{"seen":"`);
    expect(hide(`/at/x${body}`)).toContain("[redacted]");
  });

  test.each([
    [60, "\n"],
    [64, "\\n"],
    [76, "\r\n"],
  ])("is hidden across the break of base64 in lines of %i", (width, lineBreak) => {
    const before = ".".repeat((width * 3) / 2 - 5);
    const lines = base64(`${before}HUSH-4f9a1c.`).match(new RegExp(`.{1,${width}}`, "g"));
    expect(bearing("HUSH-4f9a1c").hide(lines.join(lineBreak))).toBe(`${base64(before)}[redacted]${base64(".")}`);
  });

  test.each([
    "HUSH/to%2Bk%3D%26%C3%A9",
    "HUSH%2fto%2bk%3d%26%c3%a9",
    "HUSH%252Fto%252Bk%253D%2526%25C3%25A9",
    String.raw`HUSH/to\u002Bk\u003d\u0026\u00e9`,
    String.raw`HUSH\\\/to+k=&\\u00e9`,
    "HUSH&#x2F;to&#43;k&#x3D;&amp;é",
    "HUSH/to+k=&Ã©",
  ])("with only some signs escaped is hidden, also in the bytes of a body: %s", (echoed) => {
    const { hide } = bearing("HUSH/to+k=&é");
    expect(hide(`a%20b ${echoed}%20${echoed}.`)).toBe("a%20b [redacted]%20[redacted].");
    const body = Buffer.from(`seen ${echoed}.`, "latin1");
    expect(hide(body.toString("base64"))).toBe(`${base64("seen ")}[redacted]${base64(".")}`);
    expect(hide(base64(body.toString("base64")))).toContain("[redacted]");
  });

  test.each([
    ["gzip", gzipSync],
    ["deflate", deflateSync],
    ["br", brotliCompressSync],
  ])("takes the bytes of a body with it, where its header says %s", (coding, pack) => {
    const { hide } = bearing("HUSH-4f9a1c");
    const response = (text: string) => ({
      headers: { "content-encoding": coding },
      base64: pack(`{"seen":"${text}"}`.repeat(20)).toString("base64"),
    });
    expect(hide(response("HUSH-4f9a1c")).base64).toBe("[redacted]");
    expect(hide({ ...response("HUSH-4f9a1c"), text: "HUSH-4f9a1c" }).base64).toBe("[redacted]");
    expect(hide(response("nothing"))).toEqual(response("nothing"));
  });

  test("of a token that holds another secret in base64 is hidden whole", () => {
    const token = `eyJhbGc.${base64('{"tenant":"Acme-Prod-7"}')}.HUSHsignature`;
    const { hide } = secretsOf({ headers: { authorization: `Bearer ${token}`, "x-tenant": "Acme-Prod-7" } });
    expect(hide(`seen ${token}`)).toBe("seen [redacted]");
  });
});

describe("a request or a response", () => {
  const messages = [
    { path: "/a?page=second&access_token=HUSH-1", query: { apiKey: "HUSH-2", sort: "by-name" } },
    { headers: { Authorization: [["Bearer ", "HUSH-3"]], Cookie: "a=1; sid=HUSH-4", "X-Api-Key": "HUSH-5" } },
    { result: { headers: { "set-cookie": ["id=HUSH-6; Path=/account", "gone=; Max-Age=0"], etag: "opaque" } } },
    { reply: { headers: { "proxy-authorization": `Basic ${base64("me:HUSH-7")}`, location: "http://me:HUSH-8@a/" } } },
  ];

  test("has its secrets hidden in their places, and then anywhere", () => {
    const secrets = secretsOf({ hasMessages: true });
    expect(secrets.hide(messages)).toEqual([
      { path: "/a?page=second&access_token=[redacted]", query: { apiKey: "[redacted]", sort: "by-name" } },
      {
        headers: {
          Authorization: ["Bearer [redacted]"],
          Cookie: "a=[redacted]; sid=[redacted]",
          "X-Api-Key": "[redacted]",
        },
      },
      { result: { headers: { "set-cookie": ["id=[redacted]; Path=/account", "gone=; Max-Age=0"], etag: "opaque" } } },
      { reply: { headers: { "proxy-authorization": "Basic [redacted]", location: "http://[redacted]@a/" } } },
    ]);
    secrets.learnFrom(messages);
    const echo = `${[1, 2, 3, 4, 5, 6, 7, 8].map((n) => `HUSH-${n}`).join(" ")} a=1 /account`;
    expect(secrets.hide(echo)).toBe(`${"[redacted] ".repeat(8)}a=1 /account`);
  });

  test("has secrets in the addresses that it was led through, in OAuth's fields and in declared ones", () => {
    const secrets = secretsOf({ hasMessages: true, declared: ["ticket"] });
    const json = {
      grants: [{ refresh_token: "HUSH-1", accessToken: "HUSH-2" }],
      ticket: "HUSH-3",
      token: "comma-sign",
    };
    const response = {
      json,
      text: JSON.stringify(json),
      redirects: [{ location: "/back?access_token=HUSH-4" }],
      headers: { link: "</next?access_token=HUSH-6>; rel=next" },
      resolved: { location: "/back?api_key=HUSH-5" },
    };
    secrets.learnFrom(response);
    expect(JSON.stringify(secrets.hide([response, "HUSH-4 HUSH-5"]))).not.toContain("HUSH");
    expect(secrets.hide(json).token).toBe("comma-sign");
  });

  test("has secrets in a form as in a query, where a random key is one", () => {
    const { hide } = secretsOf({ hasMessages: true });
    expect(hide({ query: { key: RANDOM, sortKey: "name" }, text: "user=ann&client_secret=HUSH" })).toEqual({
      query: { key: "[redacted]", sortKey: "name" },
      text: "user=ann&client_secret=[redacted]",
    });
  });

  test("is not what an adapter is given as data", () => {
    expect(secretsOf({}).hide(messages)).toBe(messages);
  });

  test("keeps a text of the suite's own public, but not a part of one of its words", () => {
    const file = `${folder({ "cases.yaml": "Authorization: Bearer test-token # hunter22" })}/cases.yaml`;
    const env = { API_TOKEN: "test-token", DB_PASSWORD: "hunter2" };
    const { hide } = secretsOf({ env, hasMessages: true, publicFiles: () => [file] });
    expect(hide({ headers: { authorization: "Bearer test-token" }, text: "test-token hunter2" })).toEqual({
      headers: { authorization: "Bearer [redacted]" },
      text: "test-token [redacted]",
    });
  });
});

describe("a declared key", () => {
  test("covers numbers, lists and objects, but no pattern", () => {
    const secrets = secretsOf({ declared: ["card", "codes", "url"] });
    const answer = { card: 41112222, codes: { spare: ["HUSH-one"], left: true }, url: "HUSH-two" };
    secrets.learnFrom(answer);
    expect(secrets.hide([answer, { card: { $type: "number" } }, "41112222 HUSH-one"])).toEqual([
      { card: "[redacted]", codes: { spare: ["[redacted]"], left: true }, url: "[redacted]" },
      { card: { $type: "number" } },
      "[redacted] [redacted]",
    ]);
  });

  test("covers them in a text that holds JSON too", () => {
    const { hide } = secretsOf({ declared: ["card", "vault"] });
    const text = 'got {"card": 4111, "n": 1}\n{"vault":{"a":["HU]SH",2,null],"b":""},"c":"d"}\n{"vault":["HUSH"';
    expect(hide({ text }).text).toBe(
      'got {"card": "[redacted]", "n": 1}\n{"vault":{"a":["[redacted]","[redacted]",null],"b":""},"c":"d"}\n{"vault":["[redacted]"',
    );
  });

  test("is not like one of OAuth's, which covers no schema of a token", () => {
    const secrets = secretsOf({ hasMessages: true });
    const json = { access_token: { type: "string" } };
    const response = { json, text: JSON.stringify(json) };
    secrets.learnFrom(response);
    expect(secrets.hide(response)).toBe(response);
  });

  test("and one of OAuth's are found in a text that holds JSON", () => {
    const text = JSON.stringify({ ssn: 'HU"SH', name: "ann", access_token: "HUSH-two" }, null, 1);
    expect(JSON.parse(secretsOf({ declared: ["ssn"], hasMessages: true }).hide({ text }).text)).toEqual({
      ssn: "[redacted]",
      name: "ann",
      access_token: "[redacted]",
    });
  });
});

test("a secret is found where Python shows its bytes", () => {
  expect(bearing("HUSHpäss1").hide(String.raw`got b'HUSHp\xc3\xa4ss1'`)).toBe("got b'[redacted]'");
});
