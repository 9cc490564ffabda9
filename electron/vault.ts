import { safeStorage } from 'electron';
import type { Vault } from '../service/judges/hosts.ts';

/** Without a keyring, Linux encrypts with a password that everyone knows. */
function isTrustworthy(): boolean {
  const backend = process.platform === 'linux' ? safeStorage.getSelectedStorageBackend() : null;
  return backend !== 'basic_text' && backend !== 'unknown' && safeStorage.isEncryptionAvailable();
}

/** A locked or changed keyring fails, and the user is then asked for the key again. */
function orNull(work: () => string): string | null {
  try {
    return isTrustworthy() ? work() : null;
  } catch {
    return null;
  }
}

/** `safeStorage` exists only in the main process, so the service asks for these. */
export const vault: Vault = {
  seal: async (text) => orNull(() => safeStorage.encryptString(text).toString('base64')),
  unseal: async (sealed) => orNull(() => safeStorage.decryptString(Buffer.from(sealed, 'base64'))),
};
