import json
import subprocess
import sys
from dataclasses import replace
from functools import partial
from random import Random

import numpy as np
import pytest
from typer.testing import CliRunner

import joinwright as jw
from joinwright.cli.commands import app
from joinwright.transformer import Prompt, load_predictor

torch = pytest.importorskip("torch")

from joinwright.training.transformer import train as training  # noqa: E402
from joinwright.training.transformer.batches import Batch  # noqa: E402
from joinwright.training.transformer.data import generated_data  # noqa: E402
from joinwright.training.transformer.export import load_network  # noqa: E402
from joinwright.training.transformer.learner import network_learner  # noqa: E402
from joinwright.training.transformer.network import Shape  # noqa: E402
from joinwright.training.transformer.samples import Sample, rich_sample  # noqa: E402
from joinwright.training.transformer.settings import Settings  # noqa: E402
from joinwright.transformer.checkpoints import SHIPPED  # noqa: E402

SHORT = Settings(steps=6, decay_steps=2, plain_steps=3, batch_bytes=256, save_every=2)
COLOURS = "red tan jade teal plum gold rose sand mint lime ruby sage".split()


@pytest.fixture(autouse=True)
def small(monkeypatch):
    torch.set_num_threads(1)
    monkeypatch.setattr(training, "Shape", partial(Shape, 32, 2, 32, 2, 1))
    monkeypatch.setattr(training, "generated_data", partial(generated_data, validation_batches=4))


def weights(folder):
    with np.load(folder / "state.npz") as arrays:
        return {name: arrays[name].tobytes() for name in arrays if name.startswith("weight")}


def command(*words):
    return CliRunner().invoke(app, ["train", *map(str, words)])


def test_training_from_nothing_learns_to_copy(tmp_path):
    settings = Settings(120, 40, learning_rate=0.02, batch_bytes=512, save_every=40, snapshots=(1,))
    first, *_, last = training.train(tmp_path, settings).curve
    assert last.validation_loss < first.validation_loss / 3
    prompt = Prompt((("Velo", "Velo"), ("Antim", "Antim")), "Korbus")
    assert load_predictor(tmp_path).predict([prompt])[0].output == "Korbus"
    assert load_predictor(tmp_path / "step-1").predict([prompt]) != [("Korbus", pytest.approx(1))]
    assert json.loads((tmp_path / "training.json").read_text())["curve"][-1]["step"] == 120


def test_a_resumed_run_ends_with_the_same_weights(tmp_path):
    training.train(tmp_path / "whole", SHORT)
    training.train(tmp_path / "parts", replace(SHORT, steps=2, decay_steps=0))
    assert training.train(tmp_path / "parts", replace(SHORT, pause_at=5)).curve[-1].step == 5
    training.train(tmp_path / "parts", SHORT)
    training.train(tmp_path / "other", replace(SHORT, seed=1))
    assert weights(tmp_path / "whole") == weights(tmp_path / "parts") != weights(tmp_path / "other")

    with pytest.raises(jw.InvalidInput, match="--seed 0, not 1"):
        training.train(tmp_path / "whole", replace(SHORT, seed=1))
    with pytest.raises(jw.InvalidInput, match="has made 6 steps"):
        training.train(tmp_path / "whole", replace(SHORT, steps=4))
    with pytest.raises(jw.InvalidInput, match="other tables"):
        training.train(tmp_path / "whole", SHORT, {"t": [(c, c) for c in COLOURS]})


def test_onnx_step_by_step_agrees_with_pytorch_all_at_once():
    rng = Random(5)
    prompts = [rich_sample(rng).prompt for _ in range(12)]
    learner = network_learner(load_network(SHIPPED), 1e-3, "cpu", False)
    for prompt, found in zip(prompts, load_predictor().predict(prompts), strict=True):
        with torch.no_grad():
            losses = learner.losses(Batch([Sample(prompt, found.output)], 400, 129))
        assert found.probability == pytest.approx((-losses.sum()).exp().item(), rel=1e-3)


def test_fine_tuning_learns_a_table_that_no_rule_of_copying_gives(tmp_path):
    codes = {"north": "Q", "south": "Z"}
    rows = [(f"{way} {n}", f"{code}{n}") for n in range(100, 130) for way, code in codes.items()]
    (tmp_path / "t.csv").write_text("way,code\n" + "".join(f"{a},{b}\n" for a, b in rows))
    options = ["--steps", 120, "--batch-bytes", 512, "--learning-rate", 0.004, "--snapshot", 1]
    assert command(tmp_path / "m", "--table", tmp_path / "t.csv", *options).exit_code == 0

    first, *_, last = json.loads((tmp_path / "m" / "training.json").read_text())["curve"]
    assert last["validation_loss"] < first["validation_loss"] / 2
    found = jw.transform(["north 471", "south 88"], rows[:2], model=tmp_path / "m", best_guess=True)
    assert list(found["output"]) == ["Q471", "Z88"]


def test_a_tiny_byt5_is_fine_tuned_and_then_used(tmp_path):
    transformers = pytest.importorskip("transformers")
    torch.manual_seed(0)
    sizes = {"d_model": 32, "d_ff": 64, "d_kv": 8, "num_heads": 2, "vocab_size": 384}
    config = transformers.T5Config(
        **sizes, num_layers=3, num_decoder_layers=1, decoder_start_token_id=0, dropout_rate=0
    )
    transformers.T5ForConditionalGeneration(config).save_pretrained(tmp_path / "base")
    rows = [(colour, "ok") for colour in COLOURS]
    settings = Settings(
        80, 20, recipe="paper", base=str(tmp_path / "base"), learning_rate=0.01, batch_bytes=256
    )
    training.train(tmp_path / "m", replace(settings, steps=40, decay_steps=0), {"t": rows})
    before, after = training.train(tmp_path / "m", settings, {"t": rows}).curve
    assert after.validation_loss < before.validation_loss
    found = jw.transform(["pink", "x" * 129], rows, model=tmp_path / "m", best_guess=True)
    assert list(found["output"]) == ["ok", None]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--steps", 0], "--steps must be at least 1"),
        (["--steps", 5, "--decay-steps", 6], "--decay-steps"),
        (["--learning-rate", "nan"], "--learning-rate"),
        (["--snapshot", 9999], "--snapshot"),
        (["--pause-at", 0], "--pause-at"),
        (["--device", "abacus"], "no device 'abacus'"),
        (["--table", "short.csv"], "Training needs 4"),
        (["--table", "narrow.csv"], "two columns"),
        (["--base", "./nowhere/at/all"], "ByT5"),
    ],
)
def test_bad_options_are_explained(options, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "short.csv").write_text("in,out\nab,b\ncd,d\n")
    (tmp_path / "narrow.csv").write_text("in\nab\ncd\n")
    result = command("model", *options)
    assert (result.exit_code, message in result.output) == (2, True)
    assert not (tmp_path / "model").exists()


def test_a_folder_in_use_is_left_alone(tmp_path):
    (tmp_path / "encoder.onnx").write_text("mine")
    assert "is in use" in command(tmp_path).output
    assert (tmp_path / "encoder.onnx").read_text() == "mine"


def test_without_pytorch_the_model_runs_and_training_names_the_extra(tmp_path):
    program = """
import sys
sys.modules.update(torch=None, onnx=None, transformers=None)
import joinwright as jw
from joinwright.cli.commands import app
examples = [("Ida Voss", "Voss"), ("Leo Marsh", "Marsh")]
print(jw.transform(["Una Kemp"], examples, model="transformer", best_guess=True)["output"][0])
app(["train", sys.argv[1]])
"""
    done = subprocess.run([sys.executable, "-c", program, tmp_path], capture_output=True, text=True)
    assert (done.stdout, done.returncode) == ("Kemp\n", 2)
    assert "needs the 'train' extra" in done.stderr
