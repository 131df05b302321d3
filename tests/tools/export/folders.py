"""What a folder of Terraform files holds."""


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.glob("*.tf*") if file.name.endswith((".tf", ".tf.json"))}


def text_of(folder):
    return "".join(file.read_text(encoding="utf-8") for file in sorted(folder.glob("*.tf")))
