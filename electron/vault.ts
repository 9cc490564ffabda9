import { safeStorage } from 'electron';
import type { Vault } from '../service/models/hosts.ts';

/** Electron 41 has only the synchronous calls, 45 has both, and 46 has only the asynchronous. */
const keyring =
  typeof safeStorage.encryptStringAsync === 'function'
    ? {
        isAvailable: () => safeStorage.isAsyncEncryptionAvailable(),
        encrypt: (text: string) => safeStorage.encryptStringAsync(text),
        decrypt: async (bytes: Buffer) => (await safeStorage.decryptStringAsync(bytes)).result,
      }
    : {
        isAvailable: async () => safeStorage.isEncryptionAvailable(),
        encrypt: async (text: string) => safeStorage.encryptString(text),
        decrypt: async (bytes: Buffer) => safeStorage.decryptString(bytes),
      };

/** Without a keyring, Linux encrypts with a password that everyone knows, and marks that "v10". */
function isProtected(encrypted: Buffer): boolean {
  return process.platform !== 'linux' || encrypted.toString('latin1', 0, 3) !== 'v10';
}

/** A locked or changed keyring fails, and the user is then asked for the key again. */
function keyringFailed(error: unknown): null {
  // A call that Electron no longer has is our fault, and must not pass for a locked keyring.
  if (error instanceof TypeError) throw error;
  return null;
}

/** `safeStorage` exists only in the main process, so the service asks for these. */
export const vault: Vault = {
  async seal(text) {
    if (!(await keyring.isAvailable())) return null;
    const encrypted = await keyring.encrypt(text).catch(keyringFailed);
    return encrypted && isProtected(encrypted) ? encrypted.toString('base64') : null;
  },
  async unseal(sealed) {
    if (!(await keyring.isAvailable())) return null;
    return keyring.decrypt(Buffer.from(sealed, 'base64')).catch(keyringFailed);
  },
};
