// Moves between the page's three views: the list of scenes, a game, and a recording.
import { readPlace, type View, writeSubject } from "./address.js";
import { byId, messageOf, setText, tell } from "./dom.js";
import { Engine, loadGame } from "./engine.js";
import { listRuns, listSaves, listScenes } from "./home.js";
import { Play } from "./play.js";
import type { GameFacts } from "./protocol.js";
import { download, fetchRecording, type Recording } from "./recordings.js";
import { Runs, Saves } from "./storage.js";
import { Study } from "./study.js";

let game: GameFacts;
let saves: Saves;
let runs: Runs;
let drawPreviews: () => void;
let playing: Play | undefined;
let lastScene = "";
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

async function endGame(failure?: string): Promise<void> {
    byId("ended-keep").hidden = !(await stopPlaying());
    setText(byId("ended-headline"), failure === undefined ? "The game is over" : "The game has failed");
    setText(byId("ended-cause"), failure ?? "");
    byId("ended").hidden = false;
    byId("ended").focus();
}

async function play(scene: string): Promise<void> {
    cancelOpening();
    await enter("play", game.scenes.find(({ key }) => key === scene)?.title ?? scene);
    writeSubject("play", "scene", (lastScene = scene));
    playing = new Play(game, saves, runs, scene, (failure) => void endGame(failure));
}

/** What is on the page stays there unless the recording can be opened. */
async function study(name: string, get: (signal: AbortSignal) => Recording | Promise<Recording>): Promise<void> {
    cancelOpening();
    const attempt = (opening = new AbortController());
    byId("opening").removeAttribute("value");
    byId("opening").hidden = false;
    try {
        const recording = await get(attempt.signal);
        const show = await Study.open(recording, attempt.signal);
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
        stop: () => endGame(),
        again: () => play(lastScene),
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
        if (document.body.dataset.view === "study") return;
        history.replaceState(document.body.dataset.view, "");
        linkedPlace = readPlace(newURL);
        tellOfLink();
    };
}

async function start(): Promise<void> {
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
