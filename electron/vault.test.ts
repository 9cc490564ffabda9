import { expect, test, vi } from 'vitest';

const encrypt = (mark) => (text) => Buffer.from(`${mark}${text}`);
const decrypt = (bytes) => bytes.toString().slice(3);
const synchronous = (mark = 'v11') => ({
  isEncryptionAvailable: () => true,
  encryptString: encrypt(mark),
  decryptString: decrypt,
});
const asynchronous = (mark = 'v11') => ({
  isAsyncEncryptionAvailable: async () => true,
  encryptStringAsync: async (text) => encrypt(mark)(text),
  decryptStringAsync: async (bytes) => ({ result: decrypt(bytes), shouldReEncrypt: false }),
});

async function vaultOn(safeStorage) {
  vi.resetModules();
  vi.doMock('electron', () => ({ safeStorage }));
  return (await import('./vault.ts')).vault;
}

test.each([
  ['41', synchronous()],
  ['45', { ...synchronous('old'), ...asynchronous() }],
  ['46', asynchronous()],
])('a key is sealed and unsealed with the calls of Electron %s', async (_, safeStorage) => {
  const vault = await vaultOn(safeStorage);
  const sealed = await vault.seal('key');
  expect(atob(sealed)).toBe('v11key');
  expect(await vault.unseal(sealed)).toBe('key');
});

test.runIf(process.platform === 'linux')('Linux’s well-known password seals nothing', async () => {
  expect(await (await vaultOn(asynchronous('v10'))).seal('key')).toBeNull();
});

test('a locked keyring gives nothing, but a call that is gone is an error', async () => {
  const locked = {
    ...asynchronous(),
    decryptStringAsync: () => Promise.reject(new Error('Locked')),
  };
  expect(await (await vaultOn(locked)).unseal('')).toBeNull();
  const gone = { ...synchronous(), encryptString: undefined };
  await expect((await vaultOn(gone)).seal('key')).rejects.toThrow(TypeError);
});
