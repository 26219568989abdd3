/** The parts of a URI, still escaped, as java.net.URI finds them. It is far stricter than a browser. */
export interface Uri {
  readonly scheme?: string;
  readonly authority?: string;
  readonly userInfo?: string;
  readonly host?: string;
  readonly path?: string;
  readonly query?: string;
  readonly fragment?: string;
}

type Server = Pick<Uri, 'userInfo' | 'host'>;

const PARTS = /^(?:([^:/?#]*):)?((?:\/\/([^/?#]*))?([^?#]*)(?:\?([^#]*))?)(?:#(.*))?$/s;
const SCHEME = /^[a-z][a-z0-9+.-]*$/i;
const SERVER = /^(?:([^@]*)@)?(\[[^\]]*\]|[a-z0-9.-]+)(?::(\d*))?$/i;
const LABEL = /^[a-z0-9](?:[a-z0-9-]*[a-z0-9])?$/i;
const IPV4 = /^\d+\.\d+\.\d+\.\d+$/;
const IPV6 = /^\[([0-9a-f:.]+)(?:%[\w.]+)?\]$/i;
const MAX_PORT = 2 ** 31 - 1;

/** What no part may hold: spaces, controls, some punctuation, and a % that starts no escape. */
const ILLEGAL = /[\p{Z}\p{Cc}"#<>\\^`{|}]|%(?![0-9a-fA-F]{2})/u;
const BRACKET = /[[\]]/;

/** Undefined for text that is no URI. */
export function parseUri(text: string): Uri | undefined {
  const [, scheme, specific, authority, path, query, fragment] = PARTS.exec(text) ?? [];
  if (scheme !== undefined && !SCHEME.test(scheme)) return undefined;
  if ([path, query, fragment].some((part) => ILLEGAL.test(part ?? ''))) return undefined;
  // An opaque URI, such as mailto:a@b.c, has no path or query.
  if (scheme !== undefined && !specific.startsWith('/'))
    return specific === '' ? undefined : { scheme, fragment };
  if (BRACKET.test(path) || (specific === '//' && fragment === undefined)) return undefined;
  if (!authority) return { scheme, path, query, fragment };
  const server = parseServer(authority);
  // An authority that names no valid host, such as a_b.com, is allowed, and then has no parts.
  if (!server && !isPlain(authority)) return undefined;
  return { scheme, authority, userInfo: server?.userInfo, host: server?.host, path, query, fragment };
}

function isPlain(part: string): boolean {
  return !ILLEGAL.test(part) && !BRACKET.test(part);
}

function parseServer(authority: string): Server | undefined {
  const [matched, userInfo, host, port = ''] = SERVER.exec(authority) ?? [];
  return matched && isPlain(userInfo ?? '') && isHost(host) && Number(port) <= MAX_PORT
    ? { userInfo, host }
    : undefined;
}

function isHost(host: string): boolean {
  if (host.startsWith('[')) return URL.canParse(`http://[${IPV6.exec(host)?.[1] ?? ''}]`);
  const labels = host.replace(/\.$/, '').split('.');
  if (IPV4.test(host)) return labels.every((byte) => Number(byte) <= 255);
  return (
    labels.every((label) => LABEL.test(label)) &&
    (labels.length === 1 || !/^\d/.test(labels[labels.length - 1]))
  );
}
