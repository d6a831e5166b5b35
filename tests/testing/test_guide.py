import pytest

from tests.testing import transcripts

TEXT = transcripts.PAGE.read_text(encoding="utf-8")
TRANSCRIPTS = dict(transcripts.TRANSCRIPT.findall(TEXT))


@pytest.mark.slow
@pytest.mark.parametrize("arguments", TRANSCRIPTS)
def test_a_transcript_is_real_output(arguments, tmp_path):
    transcripts.save_games(tmp_path)
    assert transcripts.steady(transcripts.output_of(arguments, tmp_path)) == transcripts.steady(TRANSCRIPTS[arguments])
