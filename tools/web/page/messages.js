// What the page says: a status line, and a bar for problems. Both take plain text.

const status = document.getElementById('status');
const problem = document.getElementById('problem');

export function say(text) {
  if (status.textContent !== text) {
    status.textContent = text;
  }
}

/** 'starting', 'busy', 'ready' or 'failed'. */
export function setState(state, text) {
  document.body.dataset.state = state;
  if (state !== 'busy') {
    document.querySelectorAll('.needs-gpu').forEach((control) => {
      control.disabled = state !== 'ready';
    });
  }
  if (text) {
    say(text);
  }
}

export function isReady() {
  return document.body.dataset.state === 'ready';
}

export function showProblem(what, error) {
  document.getElementById('problem-text').textContent =
    `${what}: ${error.message.replace(/\.$/, '')}.`;
  problem.hidden = false;
}

export function hideProblem() {
  problem.hidden = true;
}

document.getElementById('dismiss').addEventListener('click', hideProblem);
