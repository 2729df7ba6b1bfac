export { Blobs } from './blobs';
export { FileLinks } from './file-links';
export { adoptStore, checkStore, ObjectStore, openStore } from './object-store';
