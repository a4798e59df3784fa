pub fn run(_: &super::Bench) -> anyhow::Result<()> {
    Ok(())
}
