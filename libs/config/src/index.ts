export { installationFile, VERSION } from './installation';
export { privateSockets, type PrivateSockets } from './private-sockets';
export { loadSettings } from './load-settings';
export { Settings } from './settings';
export { log, logError } from './log';
