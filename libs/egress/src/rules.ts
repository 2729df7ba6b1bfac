import { invalid } from '@blotter/errors';
import ipaddr from 'ipaddr.js';

/** Files come over HTTPS alone. A service that is listed in `EGRESS_ALLOW` may also be called over plain HTTP. */
export type Purpose = 'file' | 'service';

/** Its message names the cause, and never the URL, which may hold a signature or a name. */
export class EgressError extends Error {
  override readonly name = 'EgressError';

  constructor(
    message: string,
    readonly kind: 'refused' | 'passing' | 'lasting' | 'too-large' = 'refused',
    /** How long the server has asked to be left alone. */
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

const NOT_PUBLIC = 'its host is a private, loopback or link-local address that BLOTTER_EGRESS_ALLOW does not list';
const NOT_HTTPS = 'it must be an https:// URL';
const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');

/** Host names, addresses and CIDR ranges. */
class HostList {
  private readonly names = new Set<string>();
  private readonly ranges: ReturnType<typeof ipaddr.parseCIDR>[] = [];

  constructor(entries: readonly string[], setting: string) {
    for (const entry of entries.map(bare)) {
      if (ipaddr.isValidCIDR(entry)) this.ranges.push(ipaddr.parseCIDR(entry));
      else if (ipaddr.isValid(entry))
        this.ranges.push([ipaddr.process(entry), ipaddr.process(entry).toByteArray().length * 8]);
      else if (/^[\w.-]+$/.test(entry)) this.names.add(entry);
      else
        throw invalid(
          `${setting} lists "${entry}", which is no host name, address or CIDR range. Leave out schemes and ports.`,
        );
    }
  }

  get hasRanges(): boolean {
    return this.ranges.length > 0;
  }

  has(host: string): boolean {
    if (!ipaddr.isValid(host)) return this.names.has(host);
    const address = ipaddr.process(host);
    return this.ranges.some((range) => range[0].kind() === address.kind() && address.match(range));
  }
}

const bare = (host: string): string => host.toLowerCase().replace(/^\[|\]$|\.$/g, '');

function isPublic(text: string): boolean {
  const address = ipaddr.process(text);
  return address.range() === 'unicast' && (address.kind() === 'ipv4' || address.match(GLOBAL_IPV6));
}

/** Where Blotter may connect. It looks nothing up itself. */
export class EgressRules {
  private readonly allowed: HostList;
  private readonly only?: HostList;

  constructor({ egressAllow, egressOnly }: { egressAllow: readonly string[]; egressOnly: readonly string[] }) {
    this.allowed = new HostList(egressAllow, 'BLOTTER_EGRESS_ALLOW');
    this.only = egressOnly.length > 0 ? new HostList(egressOnly, 'BLOTTER_EGRESS_ONLY') : undefined;
  }

  /** Refuses what the URL itself shows to be wrong. A name's addresses are checked when it is connected to. */
  checkUrl(text: string, purpose: Purpose): URL {
    const url = URL.parse(text);
    if (!url) throw new EgressError('it is not a URL');
    if (url.username || url.password) throw new EgressError('it must not hold a user name or a password');
    const host = bare(url.hostname);
    const mayBeListed = this.allowed.has(host) || (!ipaddr.isValid(host) && this.allowed.hasRanges);
    if (url.protocol !== 'https:' && !(url.protocol === 'http:' && purpose === 'service' && mayBeListed)) {
      throw new EgressError(NOT_HTTPS);
    }
    const isLocal = ipaddr.isValid(host) ? !isPublic(host) : /(^|\.)localhost$/.test(host);
    if (isLocal && !mayBeListed) throw new EgressError(NOT_PUBLIC);
    return url;
  }

  /** Before a host is looked up. */
  checkHost(host: string): void {
    if (this.only && !this.only.has(bare(host))) throw new EgressError('BLOTTER_EGRESS_ONLY does not list its host');
  }

  /** Why a connection to `host` at this address is refused, if it is. */
  refusalOf(host: string, address: string, secure: boolean): EgressError | undefined {
    if (this.allowed.has(bare(host)) || this.allowed.has(address)) return undefined;
    if (!isPublic(address)) return new EgressError(NOT_PUBLIC);
    return secure ? undefined : new EgressError(NOT_HTTPS);
  }
}
