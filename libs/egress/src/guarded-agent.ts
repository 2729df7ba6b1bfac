import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import { Agent, buildConnector } from 'undici';
import type { EgressRules } from './rules';

const CONNECT_TIMEOUT_MS = 10_000;

/** Checks the very address that each socket is about to connect to, so a name that changes its answer gains nothing. */
export function guardedAgent(rules: EgressRules): Agent {
  const connectorFor = (secure: boolean) =>
    buildConnector({ timeout: CONNECT_TIMEOUT_MS, lookup: guardedLookup(rules, secure) });
  const [plain, encrypted] = [connectorFor(false), connectorFor(true)];
  return new Agent({
    connect(options, callback) {
      const { hostname, protocol } = options;
      const secure = protocol === 'https:';
      try {
        rules.checkHost(hostname);
        // An address in the URL is never looked up.
        const refusal = isIP(hostname) ? rules.refusalOf(hostname, hostname, secure) : undefined;
        if (refusal) throw refusal;
      } catch (error) {
        return queueMicrotask(() => callback(error as Error, null));
      }
      (secure ? encrypted : plain)(options, callback);
    },
  });
}

function guardedLookup(rules: EgressRules, secure: boolean): LookupFunction {
  return (host, options, callback) =>
    lookup(host, { ...options, all: true }, (error, found) => {
      if (error) return callback(error, []);
      const permitted = found.filter(({ address }) => !rules.refusalOf(host, address, secure));
      const [first] = permitted;
      if (!first) return callback(rules.refusalOf(host, found[0]!.address, secure)!, []);
      return options.all ? callback(null, permitted) : callback(null, first.address, first.family);
    });
}
