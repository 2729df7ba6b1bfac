import ipaddr from 'ipaddr.js';

const NEARBY = ['loopback', 'private', 'uniqueLocal', 'linkLocal', 'carrierGradeNat'];

/**
 * Whose word is taken for a caller's address. Unless the proxies are named, that is a peer on a private network, and
 * only for the address that it added itself: what stands before that in X-Forwarded-For is the caller's to make up.
 */
export const proxyTrust = (named: string[]) =>
  named.length > 0
    ? named
    : (address: string, hop: number) =>
        hop === 0 && ipaddr.isValid(address) && NEARBY.includes(ipaddr.process(address).range());
