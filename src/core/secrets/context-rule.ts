import { hasRandomRun } from './randomness';
import { isPlaceholder, isSecretLiteral, isSecretWord } from './values';

export interface ContextRule {
  kind: string;
  /** In lower case. Every match holds one, and none begins with another rule's keyword. */
  keywords: readonly string[];
  /** The value is the group that ends the match, or without a group, the word or string that follows it. */
  pattern: RegExp;
  accepts: (value: string) => boolean;
}

export const isPassword = (value: string): boolean => isSecretLiteral(value, 'password');
export const isPasswordWord = (value: string): boolean => isSecretWord(value, 'password');
export const isKey = (value: string): boolean => isSecretLiteral(value, 'key');
export const isKeyRun = (value: string): boolean => hasRandomRun(value) && !isPlaceholder(value);
