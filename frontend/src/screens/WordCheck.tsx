import { useMutation } from "@tanstack/react-query";
import { ChevronLeft, ChevronRight } from "lucide-react";
import { useState } from "react";
import { address, answer, api } from "../api/client";
import { useProject } from "../api/queries";
import type { SampleWord } from "../api/types";
import { IconButton, useShortcuts } from "../parts/parts";

type Answer = NonNullable<SampleWord["answer"]>;

interface Props {
  sheet: string;
  words: SampleWord[];
  isBusy: boolean;
  onJudge: () => void;
}

export function WordCheck({ sheet, words, isBusy, onJudge }: Props) {
  const project = useProject();
  const [given, setGiven] = useState<Record<number, Answer>>({});
  const answerOf = (own: SampleWord) => given[own.number] ?? own.answer;
  const [place, setPlace] = useState(() =>
    Math.max(
      0,
      words.findIndex((own) => !own.answer),
    ),
  );
  const word = words[place];
  const save = useMutation({
    mutationFn: ({ number, chosen }: { number: number; chosen: Answer }) => {
      const params = { path: { project, number } };
      return answer(
        api.PUT("/api/projects/{project}/audit/words/{number}", { params, body: { sheet, answer: chosen } }),
      );
    },
    onSuccess(_, { number, chosen }) {
      setGiven({ ...given, [number]: chosen });
      const open = words.findIndex((own) => own.number !== number && !answerOf(own));
      setPlace(open >= 0 ? open : Math.min(place + 1, words.length - 1));
    },
  });
  const choices: [Answer, string][] = word?.text
    ? [
        ["right", "Right"],
        ["wrong", "Wrong"],
      ]
    : [
        ["none", "No word is lacking"],
        ["wrong", "A word is lacking"],
      ];
  const choose = (chosen?: Answer) =>
    word && chosen && !save.isPending && save.mutate({ number: word.number, chosen });
  useShortcuts({ 1: () => choose(choices[0]?.[0]), 2: () => choose(choices[1]?.[0]) });
  if (!word) return null;

  const answered = words.filter(answerOf).length;
  const pictureOf = ({ number }: SampleWord) =>
    `${address(project, "audit", "words", number, "picture")}?v=${sheet}`;
  const next = words[place + 1];
  return (
    <section className="panel stack word-check">
      <div className="row">
        <h2>
          Word {word.number} of {words.length}
        </h2>
        <div className="segments last">
          <IconButton
            label="Previous word"
            aria-disabled={!place}
            onClick={() => setPlace(Math.max(0, place - 1))}
          >
            <ChevronLeft />
          </IconButton>
          <IconButton label="Next word" aria-disabled={!next} onClick={() => next && setPlace(place + 1)}>
            <ChevronRight />
          </IconButton>
        </div>
      </div>
      <img key={word.number} src={pictureOf(word)} alt={`The word as it is printed on ${word.page}`} />
      {next && <img hidden src={pictureOf(next)} alt="" />}
      <p className={word.text ? "ink word" : "quiet"} dir="auto" aria-live="polite">
        {word.text || `The text has no word of its own here. ${word.nearby && `Nearby: ${word.nearby}`}`}
      </p>
      <div className="row">
        {choices.map(([value, label], key) => (
          <button
            key={value}
            type="button"
            className="large grow"
            aria-pressed={answerOf(word) === value}
            onClick={() => choose(value)}
          >
            <kbd>{key + 1}</kbd> {label}
          </button>
        ))}
      </div>
      <p className="quiet">
        Is it exactly as printed? Capitals count; punctuation and forms such as ſ do not.
      </p>
      <div className="row">
        <progress className="grow" aria-label="Answered" value={answered} max={words.length} />
        <button
          type="button"
          className="primary"
          disabled={answered < words.length || isBusy}
          onClick={onJudge}
        >
          Judge by my answers
        </button>
      </div>
    </section>
  );
}
