export { PrivateServers } from './private-servers';
export { Supervised } from './supervised';
