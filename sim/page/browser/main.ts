// Moves between the page's views: the list of scenes, the way into a server's game, a game, and a recording.
import { readPlace, type View, writeSubject } from "./address.js";
import { byId, messageOf, setText, tell } from "./dom.js";
import { Engine, loadGame } from "./engine.js";
import { listRuns, listSaves, listScenes } from "./home.js";
import { askName, hasSeat, Match, takeInvitation } from "./match.js";
import { type Ending, Play, type Source } from "./play.js";
import type { GameFacts } from "./protocol.js";
import { download, fetchRecording, type Recording } from "./recordings.js";
import { type Moment, NewGame, TakenOver } from "./solo.js";
import { Runs, Saves } from "./storage.js";
import { Study } from "./study.js";

let game: GameFacts;
let saves: Saves;
let runs: Runs;
let drawPreviews: () => void;
let playing: Play | undefined;
let playAgain = (): unknown => undefined;
/** The last game's is kept until another has been played, whatever is opened meanwhile. */
let played: Recording | undefined;
let studied: Recording | undefined;
let studying = new AbortController();
let opening: AbortController | undefined;
/** A link's moment waits for the first recording that is opened, which may come as a file. */
let linkedPlace = readPlace();

async function stopPlaying(): Promise<Recording | undefined> {
    const recording = await playing?.stop();
    played = recording ?? played;
    return recording;
}

async function enter(view: View, subject: string): Promise<void> {
    await stopPlaying();
    playing = undefined;
    studying.abort();
    document.body.dataset.view = view;
    document.title = subject ? `${subject} · ${game.name}` : game.name;
    setText(byId("subject"), subject);
    byId("ended").hidden = true;
    tell("");
}

function cancelOpening(): void {
    opening?.abort();
    opening = undefined;
    byId("opening").hidden = true;
}

async function goHome(): Promise<void> {
    cancelOpening();
    await enter("home", "");
    writeSubject("home");
    await fillHome();
}

async function fillHome(): Promise<void> {
    drawPreviews();
    listSaves(saves);
    const kept = await runs.list();
    listRuns(kept.length === 0 && played ? [played] : kept, (run) => study(run.name, () => run));
}

async function endGame({ headline, cause, again }: Ending): Promise<void> {
    byId("ended-keep").hidden = !(await stopPlaying());
    setText(byId("ended-headline"), headline);
    setText(byId("ended-cause"), cause ?? "");
    setText(byId("ended-again"), again ?? "Play again");
    byId("ended").hidden = false;
    byId("ended").focus();
}

async function startGame(subject: string, makeSource: () => Source): Promise<void> {
    cancelOpening();
    await enter("play", subject);
    const source = makeSource();
    byId("play").dataset.kind = source instanceof Match ? "match" : "solo";
    playAgain = () => startGame(subject, makeSource);
    playing = new Play(source, (ending) => void endGame(ending));
}

async function play(scene: string): Promise<void> {
    await startGame(
        game.scenes.find(({ key }) => key === scene)?.title ?? scene,
        () => new NewGame(game, saves, runs, scene),
    );
    writeSubject("play", "scene", scene);
}

async function takeOver(from: Moment): Promise<void> {
    await startGame(`${from.scene}, from ${from.moment.replace(/(\.\d\d)\d+/, "$1")}`, () => new TakenOver(runs, from));
    writeSubject("play");
}

/** A tab that has had a seat goes back to it without a question. */
async function join(): Promise<void> {
    const begin = (): Promise<void> => startGame(location.host, () => new Match());
    if (hasSeat()) return begin();
    cancelOpening();
    await enter("join", location.host);
    askName(() => void begin());
}

/** What is on the page stays there unless the recording can be opened. */
async function study(name: string, get: (signal: AbortSignal) => Recording | Promise<Recording>): Promise<void> {
    cancelOpening();
    const attempt = (opening = new AbortController());
    byId("opening").removeAttribute("value");
    byId("opening").hidden = false;
    try {
        const recording = await get(attempt.signal);
        const show = await Study.open(recording, attempt.signal, (from) => void takeOver(from));
        await enter("study", recording.name);
        if (attempt.signal.aborted) return;
        [studied, studying, opening] = [recording, attempt, undefined];
        writeSubject("study", "recording", recording.url);
        show(linkedPlace);
        linkedPlace = { plots: [] };
        byId("timeline").focus({ preventScroll: true });
    } catch (error) {
        if (attempt.signal.aborted) return;
        tell(`${name} cannot be opened: ${messageOf(error)}`);
    }
    cancelOpening();
}

function studyFile(file?: File): void {
    if (file) void study(file.name, () => ({ name: file.name, content: file }));
}

function bindButtons(): void {
    const chooser = byId<HTMLInputElement>("chooser");
    const actions: Record<string, () => unknown> = {
        home: goHome,
        choose: () => chooser.click(),
        dismiss: () => tell(""),
        stop: () => endGame({ headline: "The game is over" }),
        again: () => playAgain(),
        "download-played": () => played && download(played),
        "download-studied": () => studied && download(studied),
        "study-played": () => played && study(played.name, () => played as Recording),
    };
    for (const button of document.querySelectorAll<HTMLElement>("[data-action]")) {
        button.onclick = () => actions[button.dataset.action ?? ""]?.();
    }
    chooser.onchange = () => {
        studyFile(chooser.files?.[0]);
        chooser.value = "";
    };
}

function bindDropping(): void {
    const highlight = (isOn: boolean): void => void document.body.classList.toggle("dropping", isOn);
    window.ondragover = (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        highlight(true);
    };
    window.ondragleave = () => highlight(false);
    window.ondrop = (event) => {
        event.preventDefault();
        highlight(false);
        studyFile(event.dataTransfer?.files[0]);
    };
}

function tellOfLink(): void {
    if (linkedPlace.moment) tell(`This link is to ${linkedPlace.moment} of a recording. Open it to go there.`);
}

/** Shows what the address asks for, or else the list. */
async function followAddress(): Promise<void> {
    if (takeInvitation()) return join();
    const query = new URLSearchParams(location.search);
    const [url, scene] = [query.get("recording"), query.get("scene")];
    linkedPlace = readPlace();
    if (scene !== null && game.scenes.some(({ key }) => key === scene)) return play(scene);
    cancelOpening();
    await enter("home", "");
    const showFetched = (part: number): void => void (byId<HTMLProgressElement>("opening").value = part);
    if (url !== null) await study(url, (signal) => fetchRecording(url, signal, showFetched));
    else if (scene !== null) tell(`There is no scene "${scene}". These are the ones that there are.`);
    else tellOfLink();
    if (document.body.dataset.view !== "home") return;
    history.replaceState("home", "");
    await fillHome();
}

function bindAddress(): void {
    // An entry with no view of its own comes of a new fragment, which the handler below takes.
    window.onpopstate = ({ state }) => {
        if (state !== null && state !== document.body.dataset.view) void followAddress();
    };
    window.onhashchange = ({ newURL }) => {
        if (new URL(newURL).hash !== "#join" && takeInvitation()) return void join();
        if (document.body.dataset.view === "study") return;
        history.replaceState(document.body.dataset.view, "");
        linkedPlace = readPlace(newURL);
        tellOfLink();
    };
}

async function start(): Promise<void> {
    // Before anything is waited for, so that the token is not left in sight.
    takeInvitation();
    await loadGame();
    const engine = new Engine(new AbortController().signal);
    game = await engine.ask("describe");
    engine.close();
    setText(byId("game-name"), game.name);
    [saves, runs] = [new Saves(game.name), new Runs(game.name)];
    drawPreviews = listScenes(game, (scene) => void play(scene));
    bindButtons();
    bindDropping();
    bindAddress();
    await followAddress();
}

start().catch((error: unknown) => setText(byId("loading"), `The game cannot be started: ${messageOf(error)}`));
