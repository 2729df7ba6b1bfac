export { Keyring } from './keyring';
export { loadMasterKey, MasterKey, masterKeyFile, writeMasterKeyFile } from './master-key';
export { newId, newKey, newSecret, isId, NONCE_BYTES, open, seal, SEAL_OVERHEAD, sha256 } from './primitives';
