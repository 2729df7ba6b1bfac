// Preloaded into every app, to show that the chaos check notices. The product has no such switch.
import { createRequire } from 'node:module';

createRequire(import.meta.url)('../../dist/libs/work/src/recovery.js').Recovery.prototype.sweep = async () => undefined;
