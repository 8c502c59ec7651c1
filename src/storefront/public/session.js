const KEY = 'flash-sale token';

/** Finds it in whatever was pasted: a whole link, a "Bearer" header, or text with line breaks. */
const tokenIn = (text) => /eyJ[\w-]+\.[\w-]+\.[\w-]+/.exec(text.replaceAll(/\s/g, ''))?.[0];

/** Keeps the token for this tab only. Gives false if `text` holds none. */
export function keepToken(text) {
  const found = tokenIn(text);
  if (found) sessionStorage.setItem(KEY, found);
  return Boolean(found);
}

export const dropToken = () => sessionStorage.removeItem(KEY);

export const token = () => sessionStorage.getItem(KEY);

/** For display only: the service verifies the token, and says what it may do. */
export function subject() {
  const base64 = token().split('.')[1].replaceAll('-', '+').replaceAll('_', '/');
  const bytes = Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
  return String(JSON.parse(new TextDecoder().decode(bytes)).sub);
}

function takeTokenFromLink() {
  const { hash, pathname, search } = location;
  if (!hash.startsWith('#token=')) return false;
  history.replaceState(null, '', pathname + search);
  return keepToken(hash);
}

takeTokenFromLink();
addEventListener('hashchange', () => takeTokenFromLink() && location.reload());
