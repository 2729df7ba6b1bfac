// Runs a data folder's private servers and nothing else, so that tests can kill every app and keep the servers.
import { loadSettings } from '../../dist/libs/config/src/index.js';
import { PrivateServers } from '../../dist/libs/local-servers/src/index.js';

const servers = await PrivateServers.open(loadSettings());
process.on('SIGTERM', () => servers.close().then(() => process.exit()));
console.log('Servers are running');
