import { resolve } from "node:path";

/** As git reads it: an address has a colon before its first slash, and anything else is a path. */
export function resolveAddress(git: string, folder: string): string {
  return /^[^/\\]+:/.test(git) ? git : resolve(folder, git);
}

/** A password with an unescaped `/`, `?` or `#` makes an address unreadable. Its login then runs to the last `@`. */
function loginOf(address: string): string | undefined {
  return (URL.canParse(address) ? /^[\w+.-]+:\/\/([^/]*)@/ : /^[\w+.-]+:\/\/(.*)@/s).exec(address)?.[1];
}

/** What messages and reports show. A query can only be a token, since git takes no parameters. */
export function withoutLogin(address: string): string {
  const login = loginOf(address);
  return (login === undefined ? address : address.replace(`//${login}@`, "//")).replace(/^(https?:[^?]*)\?.*/is, "$1");
}

/** Git repeats an address whole, without its password, or with its escapes decoded. */
export function hideLogin(text: string, address: string): string {
  const password = /:(.+)/s.exec(loginOf(address) ?? "")?.[1];
  const hidden = text
    .replaceAll(address, withoutLogin(address))
    .replace(/\/\/\S*@/g, "//")
    .replace(/(https?:[^\s?]*)\?[^\s']*/gi, "$1");
  return password === undefined ? hidden : hidden.replaceAll(password, "[redacted]");
}

/** The folder that `git clone` would make, which is also the suite's default name. */
export function repositoryName(address: string): string {
  return /(\w[\w.-]*?)(\/?\.git)?[/\\]*$/.exec(withoutLogin(address))?.[1] ?? "upstream";
}
