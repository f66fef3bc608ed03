"""The API's own sentences that the console commonly shows, in Chinese. The first that fits is used."""

SENTENCES = {
    # Errors
    "there is already a head named {}": "已有名为 {} 的记忆库",
    "there is already a tag named {}": "已有名为 {} 的标签",
    "Names are unique among heads and tags, whatever their letter case. Choose another.": (
        "记忆库和标签不能重名（不区分大小写）。请换一个名称。"
    ),
    "the name {} is empty": "名称不能为空",
    "the name {} is longer than {} characters": "名称不能超过 {1} 个字符",
    "the name {} holds a control or invisible character": "名称 {} 含有控制字符或不可见字符",
    "the name {} holds @ or ~": "名称 {} 不能含有 @ 或 ~",
    "the name {} starts with a dash": "名称 {} 不能以连字符开头",
    "the name {} would be read as a version": "名称 {} 会被当作版本号",
    "Choose one like work, release-1 or 产品.": "可以用 work、release-1 或 产品 这样的名称。",
    "there is no head named {}": "没有名为 {} 的记忆库",
    "See the heads with `memctl head list`.": "用 `memctl head list` 查看记忆库。",
    "memctl is in read-only mode": "memctl 处于只读模式",
    "Unset MEMCTL_READ_ONLY to write.": "取消 MEMCTL_READ_ONLY 后才能写入。",
    "{} has no operation left to undo": "{} 没有可撤销的操作",
    "Name another operation from `memctl op log`.": "用 `memctl op log` 查看其他操作。",
    "the head is at {}, not at {}": "记忆库已更新到 {}，不再是 {}",
    "Nothing was written. See what changed with `memctl log`, then try again.": (
        "未写入任何内容。请查看变化后重试。"
    ),
    "the head {} was deleted. Undo that, or abandon the target.": (
        "记忆库 {} 已删除。请撤销删除，或放弃该目标。"
    ),
    # Notices and status
    "Created an encrypted store in {}. Its key is {}: "
    "back it up, because the store cannot be read without it.": (
        "已在 {} 创建加密存储。密钥是 {}：请务必备份，没有它就无法读取。"
    ),
    "{} is not mounted, so recall does not see what is written to it. {}": (
        "{} 未挂载，检索看不到写入其中的内容。"
    ),
    "{} is mounted pinned to {}, so recall does not see what is written to it. {}": (
        "挂载固定在 {1}，检索看不到新写入的内容。"
    ),
    "No head is mounted for the {}, so there is no memory to read.": (
        "没有挂载任何记忆库，因此没有可读取的记忆。"
    ),
    "A mounted head was deleted and is left out; see `memctl status`.": (
        "有已挂载的记忆库被删除，已将其略过。"
    ),
    "The key has no backup. Run `memctl key backup FILE`.": "密钥尚未备份。请运行 `memctl key backup 文件`。",
    "Last sleep: never. `memctl cognitive-sleep` shows what one would do.": (
        "尚未整理过记忆。`memctl cognitive-sleep` 可预览整理结果。"
    ),
    "Last sleep: {}, {} days ago: see whether its job still runs.": (
        "上次整理：{}，已过 {} 天，请检查定时任务。"
    ),
    "Last sleep: {}.": "上次整理：{}。",
    "Waiting for review: {}. See `memctl intake review`.": "{} 条待审核。见 `memctl intake review`。",
    "Failed intakes: {}. See `memctl intake list --unfinished`.": "{} 次摄取失败。按 b 查看并重试。",
    "Memories without a vector: {}. Run `memctl model fetch` to add them.": (
        "{} 条记忆还没有向量。请运行 `memctl model fetch`。"
    ),
    "Some memories are in a script that this model cannot read, so only keywords find them. "
    "Run `memctl model use multilingual` to find them by meaning too.": (
        "部分记忆只能按关键词检索。运行 `memctl model use multilingual` 可按语义检索。"
    ),
    "Recall uses keywords alone: {}": "检索仅使用关键词：{}",
    "Searching by keywords alone: {}": "仅按关键词搜索：{}",
    "The hooks are paused in this project; `memctl resume` ends that.": (
        "本项目的钩子已暂停；用 `memctl resume` 恢复。"
    ),
    "Hooks that failed this week: {}. The last, at {}, was {}. See `memctl doctor`.": (
        "本周钩子失败 {} 次。最近一次在 {}：{}。见 `memctl doctor`。"
    ),
    "The last sync of {} failed at {}: {}": "{} 的上次同步在 {} 失败：{}",
    "Last sync of {}: {}": "{} 上次同步：{}",
    "Versions not yet exported to {}: {}": "尚未导出到 {} 的版本：{}",
    "Exported to {}": "已导出到 {}",
    "the head was deleted": "记忆库已删除",
    "it has changed since the last recall": "上次检索后有过更改",
    # What operations changed
    "head {} renamed to {}": "{} 重命名为 {}",
    "head {} made": "创建 {}",
    "head {} deleted": "删除 {}",
    "tag {} made": "创建标签 {}",
    "tag {} deleted": "删除标签 {}",
    "mounts of {}: none": "不挂载任何记忆库",
    "mounts of {}: not set": "未选择挂载",
    "mounts of user: {}": "用户的挂载：{}",
    "mounts of project {}: {}": "{1}（项目 {0}）",
    "mounts of session {}: {}": "{1}（会话 {0}）",
    "current head of {}: not set": "未选择写入目标",
    "current head of {}: {}": "写入 {1}",
    "rollback to {}": "回滚到 {}",
    "project {}": "项目 {}",
    "session {}": "会话 {}",
}

WORDS = {
    "remember": "记住",
    "edit": "编辑",
    "forget": "遗忘",
    "import": "导入",
    "ingest": "导入会话",
    "intake": "摄取",
    "intake review": "审核摄取",
    "summarize": "摘要",
    "rollback": "回滚",
    "revert": "还原",
    "undo": "撤销",
    "merge": "合并",
    "fork": "分叉",
    "tag": "标签",
    "head new": "新建",
    "head rename": "重命名",
    "head delete": "删除",
    "mount": "挂载",
    "unmount": "卸载",
    "switch": "切换",
    "init": "初始化",
    "sync": "同步",
    "cognitive-sleep": "整理",
    "keywords": "关键词",
    "meaning": "语义",
    "similar words": "近义词",
    "nearby turns": "上下文",
    "same occasion": "同一场合",
    "speaker": "说话人",
    "date": "日期",
    "newer": "较新",
    "restated": "已有新说法",
    "pinned": "已置顶",
    "user": "用户",
    "assistant": "助手",
    "system": "系统",
    "tool": "工具",
    "fact": "事实",
    "profile": "个人信息",
    "procedural": "流程",
    "episodic": "经历",
}
