from reglet.evaluation.typography import collapse, evaluate_typography


def test_the_example_of_the_ocr4all_workshop():
    assert collapse("aaaa fffffffff fff NNNNN ffff") == "affNf"


def test_cower_counts_whole_words(tmp_path):
    (tmp_path / "true.gt.txt").write_text("aaaa fff ii\nfff")
    (tmp_path / "found.txt").write_text("afaa iii ii\nfff")
    assert evaluate_typography(tmp_path / "true.gt.txt", tmp_path / "found.txt").cower == 1 / 4
