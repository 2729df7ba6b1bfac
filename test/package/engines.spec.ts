import { spawnSync } from 'node:child_process';
import { subset } from 'semver';
import { packages } from '../../package-lock.json';
import { dependencies, engines } from '../../package.json';
import { CLI } from '../support/installation';

it('admits no Node that a dependency rules out', () => {
  const rangeOf = (name) => packages[`node_modules/${name}`].engines?.node ?? '*';
  expect(Object.keys(dependencies).filter((name) => !subset(engines.node, rangeOf(name)))).toEqual([]);
});

it('names the cause on a Node that cannot load its dependencies', () => {
  const { status, stderr } = spawnSync(process.execPath, ['--no-experimental-require-module', CLI, 'doctor']);
  expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/^blotter: Node .* cannot run it/)]);
});
