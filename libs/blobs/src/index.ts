export { Blobs } from './blobs';
export { FileLinks } from './file-links';
export { adoptStore, ObjectStore, openStore } from './object-store';
