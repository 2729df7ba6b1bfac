export { AuditTrail, type Moment, type Replay } from './audit-trail';
export { storeCheckpoint } from './checkpoints';
export { checkpointLines, exportLines, publicKeyOf } from './export';
export { parseMoment, parseExportFilter } from './parse';
export { replayJson } from './replay-json';
export { verifyDatabase } from './verify-database';
export { verifyExport } from './verify-export';
