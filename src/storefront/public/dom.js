export const $ = (selector, root = document) => root.querySelector(selector);

/** Strings become text nodes, so nothing that a user wrote is ever parsed as HTML. */
export function element(tag, ...children) {
  const node = document.createElement(tag);
  node.append(...children);
  return node;
}

/** `tone` is good, wait or bad. Unchanged text is left alone, or screen readers would repeat it. */
export function say(node, text = '', tone = '') {
  if (node.textContent !== text) node.textContent = text;
  node.dataset.tone = tone;
}

/** Runs a button's or a form's action, one at a time, and shows its failure in `notice`. */
export function onAction(control, notice, action) {
  let isBusy = false;
  control.addEventListener(control.tagName === 'FORM' ? 'submit' : 'click', async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    say(notice);
    try {
      await action();
    } catch (error) {
      say(notice, error.message, 'bad');
    }
    isBusy = false;
  });
}
