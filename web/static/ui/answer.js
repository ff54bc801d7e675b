// @ts-check
// Keeping a page's answer from the server up to date with the changes that the page makes.

import { api } from "../api.js";
import { toast } from "../dom.js";
import { useEffect, useState } from "../vendor/hooks.js";

/** @typedef {(method: "POST" | "PUT" | "DELETE", path: string, body?: object) => Promise<void>} Change */

/**
 * The answer to `GET path`, and a way to send a change that then asks for it again.
 * @template Answer
 * @param {string} path
 * @param {Answer} first
 * @returns {[Answer, Change]}
 */
export function useAnswer(path, first) {
  const [answer, setAnswer] = useState(first);

  // A phone may wake on this page days later.
  useEffect(() => {
    const refresh = () => document.hidden || api("GET", path).then(setAnswer, (error) => toast(error.message));
    document.addEventListener("visibilitychange", refresh);
    return () => document.removeEventListener("visibilitychange", refresh);
  }, [path]);

  /** @type {Change} */
  async function change(method, target, body) {
    try {
      await api(method, target, body);
    } finally {
      // After a refusal too, since the likeliest cause is that another host got there first.
      setAnswer(await api("GET", path));
    }
  }
  return [answer, change];
}
