def test_a_cluster_builds_the_same_files(command, built_tablebases, tmp_path, cluster_address):
    build = "tablebase", "build", "KNKA", "--scheduler", cluster_address
    command(*build, HANXIN_TABLEBASES=str(tmp_path))
    assert (tmp_path / "KNKA.hxtb").read_bytes() == (built_tablebases / "KNKA.hxtb").read_bytes()
