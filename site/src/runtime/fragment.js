/** The part of an address after #, written so that it survives being sent. */

/**
 * Mail and chat programs take a link's last marks for the sentence's, so it ends in a letter or a
 * digit. A name with no "=" after it has the empty value too.
 * @param {URLSearchParams} parameters
 */
export function fragmentOf(parameters) {
  return String(parameters)
    .replaceAll("+", "%20")
    .replace(/%2C|%2F|%7E/g, decodeURIComponent)
    .replace(/=$/, "")
    .replace(/[^a-z\d]$/i, (mark) => `%${mark.charCodeAt(0).toString(16).toUpperCase()}`);
}
