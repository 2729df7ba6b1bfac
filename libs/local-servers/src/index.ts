export { isListening } from './sockets';
export { PrivateServers } from './private-servers';
export { Supervised, type Program } from './supervised';
