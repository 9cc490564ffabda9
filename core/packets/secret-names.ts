const PASSWORD =
  /(?:passw(?:or)?d|passphrase|passcode)s?\d*$|^(?:pwd|pw|psw|psk|mnemonic)$|密码|口令/;
const SECRET =
  /(?:secrets?|token|apikeys?|credentials?)\d*$|^(?:authorization|cookie|pin|otp)$|密钥/;
const KIND_OF_KEY =
  /(?:api|access|account|app|auth|client|encryption|licen[cs]e|master|private|secret|session|signing|ssh|subscription)keys?\d*$/;
/** A name that ends in one of these, such as `token_type`, only describes a secret. */
const ABOUT_IT =
  /^(?:at|count|dir|enabled|endpoint|expiry|field|file|ids?|in|length|limit|name|path|policy|required|reset|size|type|ur[il]|usage)$/;

const LONGEST_NAME = 200;

function wordsOf(name: string): string[] {
  return name
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[\s._-]+/)
    .filter(Boolean);
}

/**
 * The kind of secret that a field of this name holds, if any. Only a password may contain spaces.
 */
export function secretNamed(name: string): 'password' | 'key' | undefined {
  if (name.length > LONGEST_NAME) return undefined;
  const words = wordsOf(name);
  const last = words.at(-1) ?? '';
  if (ABOUT_IT.test(last)) return undefined;
  // On their own, `pass` is a test's result and `PWD` is the working directory.
  const isPassword = name !== 'PWD' && words.some((word) => PASSWORD.test(word));
  const isPhrase = /(?:seed|recovery)phrase$/.test(words.join(''));
  if (isPassword || isPhrase || (last === 'pass' && words.length > 1)) return 'password';
  const isKey = /^[A-Z\d_]+_KEY$/.test(name) || KIND_OF_KEY.test(words.join(''));
  return isKey || words.some((word) => SECRET.test(word)) ? 'key' : undefined;
}
